cxx_compiler_version:
  - 16
