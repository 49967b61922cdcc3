from ctxspec.cli import main

main(prog_name="ctxspec")
