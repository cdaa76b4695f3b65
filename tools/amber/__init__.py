"""Converts Amber systems into LAMMPS input for pair style lj/coul/gbsa."""
