"""What a user asks for: the options, the cut-offs and the inputs."""
