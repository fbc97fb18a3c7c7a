jarnevon_add_test(table PROGRAM library SOURCES borrow.cpp file.cpp lookup.cpp write.cpp ../io/atomic_file.cpp ../profile/profile.cpp)

# fuzz.sh builds this with libFuzzer. The target is here for the compilation database, which clang-tidy reads.
add_library(fuzz_reader OBJECT EXCLUDE_FROM_ALL fuzz_reader.cpp)
target_link_libraries(fuzz_reader PRIVATE jarnevon::tools)
