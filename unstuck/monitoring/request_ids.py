from unstuck.middleware import Handler


def name_requests(get_response: Handler) -> Handler:
    return get_response
