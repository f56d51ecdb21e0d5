"""Answers, written as text, JSON or CSV."""
