millrace_tests(plan_tests plan)
