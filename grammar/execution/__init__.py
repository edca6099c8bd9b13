"""What is said to agents and by them: settings, contracts, reports and traces."""
