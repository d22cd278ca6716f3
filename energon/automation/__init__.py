"""Day two, on Pulumi's Automation API."""
