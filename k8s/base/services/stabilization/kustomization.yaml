resources: [../../../template]
nameSuffix: -stabilization
labels:
  - {pairs: {app.kubernetes.io/component: stabilization}, includeSelectors: true}
