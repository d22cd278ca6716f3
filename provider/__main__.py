import sys

from pulumi.provider import main

from energon.provider import EnergonProvider

main(EnergonProvider(), sys.argv[1:])
