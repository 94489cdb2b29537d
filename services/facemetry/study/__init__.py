"""Running a cohort."""
