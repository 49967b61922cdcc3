"""`ctxspec compare`: several reports as one table of implementations by rules."""
