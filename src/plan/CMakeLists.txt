millrace_library(plan PUBLIC model)
