"""Agents read a file before they write it, and only receipts prove what was done."""
