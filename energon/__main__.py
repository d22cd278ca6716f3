from energon.cli import main

main(prog_name="energon")
