"""The live job: starting, stopping, feeding and watching it."""
