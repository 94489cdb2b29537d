resources: [../../../template]
nameSuffix: -depth
labels:
  - {pairs: {app.kubernetes.io/component: depth}, includeSelectors: true}
