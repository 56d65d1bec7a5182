"""Runs side by side: a few compared in detail, or many as an atlas of recurring modules."""
