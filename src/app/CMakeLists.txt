millrace_library(app PUBLIC engine PRIVATE config destinations http notify sources state)
millrace_embed(app starter_yaml ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
millrace_embed(app demo_yaml ${CMAKE_CURRENT_SOURCE_DIR}/demo.yaml)
