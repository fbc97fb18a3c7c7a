# cmake -DOBJECT=<file> -DEXPECTED=<count> -P count_kernels.cmake
# Counts the distinct kernels of a GPU object: AMD's each have a descriptor NAME.kd, and NVIDIA's a section .nv.info.NAME.
file(STRINGS "${OBJECT}" names REGEX "^(_Z[A-Za-z0-9_]+\\.kd|\\.nv\\.info\\._Z[A-Za-z0-9_]+)$")
list(REMOVE_DUPLICATES names)
list(LENGTH names count)
if(NOT count EQUAL EXPECTED)
  message(FATAL_ERROR "${OBJECT} holds ${count} kernels, not ${EXPECTED}")
endif()
