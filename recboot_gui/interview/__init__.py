"""Answers in; questions, predictions and lists out."""
