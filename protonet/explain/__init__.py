"""The map, the decision plane and the scoreboard: as data, as figures and as tables."""
