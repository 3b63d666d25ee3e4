millrace_library(engine PUBLIC plan PRIVATE Arrow::arrow_shared)
