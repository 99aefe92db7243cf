# A user's project, which builds the example in docs/c.md against the installed libraries.
cmake_minimum_required(VERSION 3.16)
project(example C)
find_package(keel25519 0.1 REQUIRED)
add_executable(with_shared example.c)
target_link_libraries(with_shared keel25519::keel25519)
add_executable(with_static example.c)
target_link_libraries(with_static keel25519::static)
