"""Card notation, the evaluator, hand types and equity. The only place that ranks hands."""
