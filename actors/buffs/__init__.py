"""What buffs do while they are on a unit: periods, triggers, auras and states."""
