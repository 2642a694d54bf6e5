"""Who gets in: private mode, invitations, outside providers and second factors."""
