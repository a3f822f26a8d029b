# Compiled in, so that no program refers back to the checkout.
add_library(cs_resources OBJECT resources.qrc)
set_target_properties(cs_resources PROPERTIES AUTORCC ON)
target_link_libraries(cs_resources PRIVATE Qt6::Core)
