"""Other people's harnesses and protocols. Each adapter turns its harness's state into a `View`, and back."""
