openapi: 3.1.0
info:
  title: urlsieve
  version: 0.1.0
  description: >
    Screens URLs against malicious-URL blocklists. Let a URL or a file through only if its verdict is clean, allowed or
    flagged. service.md gives the limits.
servers:
  - url: http://127.0.0.1:8787
security:
  - {}
  - token: []

paths:
  /check:
    get:
      operationId: check
      summary: Screens one URL
      parameters:
        - {name: url, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: Its result
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Result"}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "421": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: checkMany
      summary: Screens many URLs
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [urls]
              additionalProperties: false
              properties:
                urls: {type: array, maxItems: 100000, items: {type: string}}
      responses:
        "200":
          description: Their results, in order
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Result"}}
        "400": {$ref: "#/components/responses/Refusal"}
        "413": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "421": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}

  /scan:
    post:
      operationId: scan
      summary: Unpacks any bytes, and screens the URLs in them
      requestBody:
        required: true
        content:
          application/octet-stream: {}
      responses:
        "200":
          description: What was found
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Scan"}
        "411": {$ref: "#/components/responses/Refusal"}
        "413": {$ref: "#/components/responses/Refusal"}
        "415": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "421": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}

  /auth:
    get:
      operationId: auth
      summary: Tells a proxy whether to serve a request
      description: If both kinds of header are there, the graver verdict stands.
      parameters:
        - {name: X-Original-URL, in: header, schema: {type: string}}
        - {name: X-Forwarded-Proto, in: header, schema: {type: string}}
        - {name: X-Forwarded-Host, in: header, schema: {type: string}}
        - {name: X-Forwarded-Uri, in: header, schema: {type: string}}
      responses:
        "204":
          description: The URL is clean, allowed or flagged
          headers:
            X-Urlsieve-Verdict: {$ref: "#/components/headers/Verdict"}
            X-Urlsieve-Rule: {$ref: "#/components/headers/Excerpt"}
            X-Urlsieve-Threat: {$ref: "#/components/headers/Excerpt"}
        "403":
          description: The URL is blocked, could not be checked, or is missing
          headers:
            X-Urlsieve-Verdict: {$ref: "#/components/headers/Verdict"}
            X-Urlsieve-Rule: {$ref: "#/components/headers/Excerpt"}
            X-Urlsieve-Threat: {$ref: "#/components/headers/Excerpt"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Error"}
        "401": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}

  /metrics:
    get:
      operationId: metrics
      summary: Gives the counters, and the state of the rules
      responses:
        "200":
          description: Prometheus text
          content:
            text/plain:
              schema: {type: string}
        "401": {$ref: "#/components/responses/Refusal"}
        "421": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}

  /health:
    get:
      operationId: health
      summary: Says whether there are rules to screen against
      security: []
      responses:
        "200":
          description: There are
          content:
            application/json:
              schema:
                type: object
                required: [ready]
                properties:
                  ready: {const: true}
        "503": {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the service has --token-file}

  headers:
    Verdict:
      required: true
      schema: {$ref: "#/components/schemas/Verdict"}
    Excerpt:
      description: With %XX for what is not printable ASCII, and cut at 1,000 bytes
      schema: {type: string}

  responses:
    Refusal:
      description: The request was refused, for the cause given
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: {type: string}

    Verdict:
      type: string
      enum: [clean, allowed, flagged, invalid, maybe, blocked]

    Result:
      type: object
      required: [verdict, url, rule, feeds, listings]
      properties:
        verdict: {$ref: "#/components/schemas/Verdict"}
        url: {type: string}
        rule: {type: [string, "null"], description: The rule that decides}
        feeds: {type: array, items: {type: string}, description: Those that list that rule}
        listings: {type: array, items: {$ref: "#/components/schemas/Listing"}, description: Those that stand are first}
        reason: {type: string, description: Why the rule is held back}
        cause: {type: string, description: Why the verdict is maybe or invalid}

    Listing:
      type: object
      required: [rule, feed, action, threat, reference, first_seen, expires]
      properties:
        rule: {type: string}
        feed: {type: string}
        action: {type: string, enum: [block, log]}
        threat: {type: [string, "null"]}
        reference: {type: [string, "null"]}
        first_seen: {type: [string, "null"], format: date-time}
        expires: {type: [string, "null"], format: date-time}
        overridden: {type: boolean}
        held_back: {type: boolean}

    Scan:
      type: object
      required: [verdict, findings, omitted, unread]
      properties:
        verdict: {$ref: "#/components/schemas/Verdict"}
        findings:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Result"
              - type: object
                required: [part, offset, encoding]
                properties:
                  part: {type: string, description: Empty for the input itself, examples: [a.zip > note.txt]}
                  offset: {type: integer}
                  encoding: {type: string, examples: [plain, base64+utf-16le]}
        omitted: {type: integer, description: Findings past the limit}
        unread:
          type: array
          description: Parts that could not be read whole, and may hold any link
          items:
            type: object
            required: [part, cause]
            properties:
              part: {type: string}
              cause: {type: string}
