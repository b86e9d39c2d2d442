version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
    - COMMENT_SERVICE
    - COMMENT_RPC
    - COMMENT_MESSAGE
    - COMMENT_ENUM
  ignore_only:
    # Ask, Invoke and StartRun take one request, and every stream of a run carries RunEvent.
    RPC_REQUEST_RESPONSE_UNIQUE: [protos/tallytree/orchestrator/v1/orchestrator.proto]
    RPC_REQUEST_STANDARD_NAME: [protos/tallytree/orchestrator/v1/orchestrator.proto]
    RPC_RESPONSE_STANDARD_NAME: [protos/tallytree/orchestrator/v1/orchestrator.proto]
breaking:
  use:
    - FILE
