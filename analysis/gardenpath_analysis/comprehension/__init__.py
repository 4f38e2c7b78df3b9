"""Answers to comprehension questions, from participants and models."""
