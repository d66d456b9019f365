package isolation

// addWebhooks gives each key one. No worker runs here, and they are paused all the same.
func (w *world) addWebhooks() {
	for _, key := range w.rows["ApiKey"] {
		w.add("Webhook").to("apiKey", key).to("employer", key.ref("employer")).set("isActive", "false")
	}
}
