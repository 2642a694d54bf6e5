"""The API's OpenAPI schema. `operations` describes each route, and `document` puts them together."""
