"""What all stages share: tasks, sides, landmark schemes, geometry, records, tables, errors."""
