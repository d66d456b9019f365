# Run through `make generate`. The generator adds the engine's own settings and bindings, and then calls gqlgen.
schema:
  - graph/*.graphqls
exec:
  layout: follow-schema
  dir: graph/generated
  package: generated
model:
  filename: graph/generated/models.go
  package: generated

autobind:
  - hiregate/graph/model

models:
  WebhookDelivery: { model: hiregate/store.Delivery }
  WebhookDeliveryConnection: { model: hiregate/store.DeliveryPage }
  WebhookDeliveryStatus: { model: hiregate/store.DeliveryStatus }
  Viewer:
    fields:
      memberships: { resolver: true }
      mailPreferences: { resolver: true }
      claimableInquiries: { resolver: true }
