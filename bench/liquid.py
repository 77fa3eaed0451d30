"""A Lennard-Jones liquid for LAMMPS, which fills all of its box or a part."""

LIQUID = """units lj
processors * 1 1
lattice fcc 0.8442
region box block 0 ${length} 0 ${side} 0 ${side}
create_box 1 box
region liquid block 0 ${filled} 0 ${side} 0 ${side}
create_atoms 1 region liquid
mass 1 1.0
velocity all create 0.7 1
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
neigh_modify every ${every} delay 0 check ${check}
fix 1 all nve
if "${balance} > 0" then "balance 1.0 shift x 20 1.0"
if "${dump} > 0" then "dump 1 all custom ${dump} atoms.txt id x y z vx vy vz"
if "${xyz} > 0" then "dump 2 all xyz ${xyz} atoms.xyz"
run ${steps}
"""


def lammps_command(**settings):
    """The input must be in a file called liquid."""
    variables = dict(length=22, filled=21.9, side=11, every=20, check="no", balance=0, dump=0, xyz=0, steps=400)
    variables.update(settings)
    return ["lmp", "-in", "liquid", "-log", "none",
            *(word for name, value in variables.items() for word in ("-var", name, value))]
