"""Action units from a followed face (Hamm et al. 2011), and the measures of affect."""
