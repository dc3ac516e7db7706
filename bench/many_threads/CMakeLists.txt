add_library(many_threads MODULE EXCLUDE_FROM_ALL many_threads.cpp)
target_include_directories(many_threads PRIVATE ../../sdk/src)
target_link_libraries(many_threads PRIVATE magloom::sdk)
