#include "ops/conformance.hpp"
#include "program/operations.hpp"
#include "support/catch.hpp"

TEST_CASE("spmv conforms", "[spmv]") {
  test::check_conformance(
      jv::builtin::spmv_tunable(),
      {"rows=0;nnz=0", "rows=1;nnz=0", "rows=1;nnz=1", "rows=33;nnz=0", "rows=257;nnz=771",
       "rows=63;nnz=4093;max_row=1025;short_rows=60", "rows=2;nnz=20011;max_row=20000;type=f32",
       "rows=65;nnz=2600;index=i64", "rows=129;nnz=100;max_row=31;type=f32;index=i64", "rows=3;nnz=24577;max_row=8193",
       "rows=1;nnz=639", "rows=1;nnz=1792;type=f32", "rows=641;nnz=1;reuse=3"});
}

TEST_CASE("every real matrix verifies under every supported candidate", "[spmv][data]") {
  auto const folder = test::data_path("matrices");
  if (folder.empty()) return;
  std::vector<std::string> workloads;
  for (char const* const name : {"Erdos971", "Franz6_id1959_aug", "adder_dcop_05", "bcspwr10", "cryg2500",
                                 "hangGlider_2", "lp_e226", "rajat01", "skew_fp64", "skew_int32", "zenios"}) {
    workloads.push_back("@" + folder + "/" + name + ".mtx");
  }
  workloads.push_back("@" + folder + "/adder_dcop_05.mtx;type=f32");
  test::check_workloads(jv::builtin::spmv_tunable(), workloads);
}
