resources: [../../../template]
nameSuffix: -tracking
labels:
  - {pairs: {app.kubernetes.io/component: tracking}, includeSelectors: true}
