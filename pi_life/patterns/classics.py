"""This module draws the built-in patterns, grouped by kind. In each picture, a space ends a row."""

from pi_life.grid import drawn
from pi_life.patterns.pattern import Pattern

_PICTURES = {
    "spaceship": {
        "glider": ".O. ..O OOO",
        "lightweight spaceship": "O..O. ....O O...O .OOOO",
        "middleweight spaceship": "..O... O...O. .....O O....O .OOOOO",
        "heavyweight spaceship": "..OO... O....O. ......O O.....O .OOOOOO",
        "loafer": """
            .OO..O.OO
            O..O..OO.
            .O.O.....
            ..O......
            ........O
            ......OOO
            .....O...
            ......O..
            .......OO""",
        "copperhead": """
            .OO..OO.
            ...OO...
            ...OO...
            O.O..O.O
            O......O
            ........
            O......O
            .OO..OO.
            ..OOOO..
            ........
            ...OO...
            ...OO...""",
    },
    "still life": {
        "block": "OO OO",
        "tub": ".O. O.O .O.",
        "boat": "OO. O.O .O.",
        "ship": "OO. O.O .OO",
        "beehive": ".OO. O..O .OO.",
        "loaf": ".OO. O..O .O.O ..O.",
        "pond": ".OO. O..O O..O .OO.",
        "eater 1": "OO.. O.O. ..O. ..OO",
    },
    "oscillator": {
        "blinker": "OOO",
        "toad": ".OOO OOO.",
        "beacon": "OO.. O... ...O ..OO",
        "clock": "..O. O.O. .O.O .O..",
        "figure eight": "OOO... OOO... OOO... ...OOO ...OOO ...OOO",
        "pentadecathlon": "..O....O.. OO.OOOO.OO ..O....O..",
        "octagon 2": """
            ...OO...
            ..O..O..
            .O....O.
            O......O
            O......O
            .O....O.
            ..O..O..
            ...OO...""",
        "Kok's galaxy": """
            OOOOOO.OO
            OOOOOO.OO
            .......OO
            OO.....OO
            OO.....OO
            OO.....OO
            OO.......
            OO.OOOOOO
            OO.OOOOOO""",
        "tumbler": """
            .O.....O.
            O.O...O.O
            O..O.O..O
            ..O...O..
            ..OO.OO..""",
        "pulsar": """
            ..OOO...OOO..
            .............
            O....O.O....O
            O....O.O....O
            O....O.O....O
            ..OOO...OOO..
            .............
            ..OOO...OOO..
            O....O.O....O
            O....O.O....O
            O....O.O....O
            .............
            ..OOO...OOO..""",
        "cis-queen bee shuttle": """
            .........O............
            .......O.O............
            ......O.O.............
            OO...O..O...........OO
            OO....O.O...........OO
            .......O.O............
            .........O............""",
    },
    "gun": {
        "gosper-glider-gun": """
            ........................O...........
            ......................O.O...........
            ............OO......OO............OO
            ...........O...O....OO............OO
            OO........O.....O...OO..............
            OO........O...O.OO....O.O...........
            ..........O.....O.......O...........
            ...........O...O....................
            ............OO......................""",
    },
    "methuselah": {
        "r-pentomino": ".OO OO. .O.",
        "acorn": ".O..... ...O... OO..OOO",
        "diehard": "......O. OO...... .O...OOO",
        "b-heptomino": "O.OO OOO. .O..",
        "pi-heptomino": "OOO O.O O.O",
        "herschel": "O.. OOO O.O ..O",
        "thunderbird": "OOO ... .O. .O. .O.",
        "century": "..OO OOO. .O..",
        "rabbits": "O...OOO OOO..O. .O.....",
    },
}

KINDS = {name: kind for kind, pictures in _PICTURES.items() for name in pictures}
# On a torus a gun is hit by its own gliders, and a dead edge is the end of a ship.
CLASSICS = {
    name: Pattern(drawn(picture), name=name, edges="dead" if kind == "gun" else "wrap")
    for kind, pictures in _PICTURES.items()
    for name, picture in pictures.items()
}
