from pi_life.cli import main

main(prog_name="pi-life")
