package model

import "hiregate/store"

// WebhookDeliveryEdge gives gqlgen a name for the generic type.
type WebhookDeliveryEdge = store.Edge[store.Delivery]
