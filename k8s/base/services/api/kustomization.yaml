resources: [../../../template]
nameSuffix: -api
labels:
  - {pairs: {app.kubernetes.io/component: api}, includeSelectors: true}
