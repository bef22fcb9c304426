version: v2
modules:
  - path: protos
lint:
  use: [STANDARD]
  # A call answers with the thing itself, such as a Frame or an Event, since that is its JSON over HTTP too.
  except: [RPC_REQUEST_RESPONSE_UNIQUE, RPC_REQUEST_STANDARD_NAME, RPC_RESPONSE_STANDARD_NAME]
breaking:
  use: [FILE]
