"""The REST API and its schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["unstuck.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["unstuck.api.authentication.HasScope"],
    "DEFAULT_PARSER_CLASSES": ["unstuck.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "unstuck.api.schema.operations.Operation",
    "EXCEPTION_HANDLER": "unstuck.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "PREPROCESSING_HOOKS": ["unstuck.api.schema.document.once_each"],
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enum_id_removal",
        "unstuck.api.schema.document.complete",
    ],
}
