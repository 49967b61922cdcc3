"""Where cases come from: generators, scenarios and Hypothesis."""
