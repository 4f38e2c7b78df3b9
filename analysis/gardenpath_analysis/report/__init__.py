"""Renders sections and findings as HTML, figures and tables. It computes no statistic."""
