"""Plugins in Python. docs/python-plugins.md is the manual, and `voxloupe` exports the names."""
