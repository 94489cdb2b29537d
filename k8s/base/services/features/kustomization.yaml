resources: [../../../template]
nameSuffix: -features
labels:
  - {pairs: {app.kubernetes.io/component: features}, includeSelectors: true}
