"""The VPC of `create_vpc`, with its subnets, gateways, endpoints and flow logs."""

from collections.abc import Sequence
from ipaddress import IPv6Network
from typing import Any

import pulumi
import pulumi_aws as aws

from energon.components.foundation.firewall import OwnFirewall, source_peers, tcp
from energon.components.foundation.keys import Keys
from energon.components.foundation.logs import create_log_group
from energon.components.foundation.roles import create_role
from energon.components.part import ClusterContext, Part
from energon.config.cluster import ClusterConfig
from energon.config.foundation.naming import flow_log_group
from energon.config.foundation.new_vpc import MOST_ZONES, SubnetClass
from energon.lookups.foundation.network import Network, Subnet, VpcPlan, endpoint_service_name
from energon.policies import trust
from energon.policies.networking import write_flow_logs

# Load balancer controllers find their subnets by these tags.
_ROLE_TAGS: dict[SubnetClass, dict[str, str]] = {
    "private": {"kubernetes.io/role/internal-elb": "1"},
    "public": {"kubernetes.io/role/elb": "1"},
    "container": {},
}
# Live subnets have these /64 blocks of the VPC's IPv6 range, so the numbers must never change.
_FIRST_IPV6_BLOCK: dict[SubnetClass, int] = {"private": 0, "public": MOST_ZONES}
_ANYWHERE = {
    "ipv4": {"destination_cidr_block": "0.0.0.0/0"},
    "ipv6": {"destination_ipv6_cidr_block": "::/0"},
}


class NewVpc(Part):
    """Nodes wait for `ready`. A subnet's ID waits for no route, or else a preview that adds a NAT
    gateway would not know the ID, and would show every node group as replaced."""

    KIND = "Vpc"

    def __init__(
        self,
        context: ClusterContext,
        config: ClusterConfig,
        network: Network,
        plan: VpcPlan,
        keys: Keys,
    ) -> None:
        super().__init__(context, "vpc")
        self._config, self._later, options = config, plan.later, config.vpc_options
        self._is_ipv6 = config.ip_family == "ipv6"
        self._vpc = aws.ec2.Vpc(
            self.prefix,
            cidr_block=options.cidr,
            assign_generated_ipv6_cidr_block=self._is_ipv6,
            enable_dns_support=True,
            enable_dns_hostnames=True,
            tags=context.tags(name=context.cluster_name),
            opts=self.options(),
        )
        plan.later.resolve(self._vpc.id, "vpc", "id")
        plan.later.resolve(self._vpc.arn, "vpc", "arn")

        # Each zone has its own table even with one NAT gateway, so more gateways only edit routes.
        tables = {each.zone: self._table("private", each.zone) for each in network.private}
        private = self._subnets("private", network.private, tables)
        if options.pod_cidr:
            pod_range = aws.ec2.VpcIpv4CidrBlockAssociation(
                self.child("pods"),
                vpc_id=self._vpc.id,
                cidr_block=options.pod_cidr,
                opts=self.options(),
            )
            self._subnets("container", network.container, tables, [pod_range])
        if network.public:
            self._connect_to_the_internet(network.public, tables)
        self._create_endpoints(network, plan, private, tables)
        if options.flow_logs:
            self._log_flows(keys)

    def _named(self, *keys: str, after: Sequence[pulumi.Resource] = ()) -> dict[str, Any]:
        """A resource's name, tags and options."""
        tags = self.context.tags(name="-".join([self.context.cluster_name, *keys]))
        return {"resource_name": self.child(*keys), "tags": tags, "opts": self.options(after)}

    def _table(self, *keys: str) -> aws.ec2.RouteTable:
        return aws.ec2.RouteTable(vpc_id=self._vpc.id, **self._named(*keys))

    def _route(self, table: aws.ec2.RouteTable, owner: str, family: str, **target: Any) -> None:
        """A route is a resource of its own, so that the user may add others to its table."""
        name, target = self.child(owner, family), target | _ANYWHERE[family]
        route = aws.ec2.Route(name, route_table_id=table.id, opts=self.options(), **target)
        self.ready.append(route)

    def _subnets(
        self,
        kind: SubnetClass,
        planned: Sequence[Subnet],
        tables: dict[str, aws.ec2.RouteTable],
        after: Sequence[pulumi.Resource] = (),
    ) -> dict[str, aws.ec2.Subnet]:
        made = {}
        for position, each in enumerate(planned):
            named = self._named(kind, each.zone, after=after)
            named["tags"] |= _ROLE_TAGS[kind]
            subnet = made[each.zone] = aws.ec2.Subnet(
                vpc_id=self._vpc.id,
                availability_zone=each.zone,
                cidr_block=each.planned and each.planned.cidr_block,
                ipv6_cidr_block=self._ipv6_block(kind, position) if self._is_ipv6 else None,
                assign_ipv6_address_on_creation=self._is_ipv6,
                **named,
            )
            self._later.resolve(subnet.id, kind, each.zone)
            association = aws.ec2.RouteTableAssociation(
                self.child(kind, each.zone),
                subnet_id=subnet.id,
                route_table_id=tables[each.zone].id,
                opts=self.options(),
            )
            self.ready.append(association)
        return made

    def _ipv6_block(self, kind: SubnetClass, position: int) -> pulumi.Output[str]:
        number = _FIRST_IPV6_BLOCK[kind] + position
        return self._vpc.ipv6_cidr_block.apply(
            lambda whole: str(list(IPv6Network(whole).subnets(new_prefix=64))[number])
        )

    def _connect_to_the_internet(
        self, planned: Sequence[Subnet], private_tables: dict[str, aws.ec2.RouteTable]
    ) -> None:
        gateway = aws.ec2.InternetGateway(vpc_id=self._vpc.id, **self._named("internet"))
        table = self._table("public")
        public = self._subnets("public", planned, dict.fromkeys(private_tables, table))
        for family in sorted({"ipv4", self._config.ip_family}):
            self._route(table, "public", family, gateway_id=gateway.id)

        zones, nats = list(public), {}
        for zone in zones if self._config.nat_gateways == "per_zone" else zones[:1]:
            # EC2 cannot detach an internet gateway while the VPC has a public address.
            named = self._named("nat", zone, after=[gateway])
            address = aws.ec2.Eip(domain="vpc", **named)
            nats[zone] = aws.ec2.NatGateway(
                subnet_id=public[zone].id, allocation_id=address.allocation_id, **named
            )
        for zone, own in private_tables.items():
            nat = nats.get(zone, nats[zones[0]])
            self._route(own, f"private/{zone}", "ipv4", nat_gateway_id=nat.id)
        if self._is_ipv6:
            out = aws.ec2.EgressOnlyInternetGateway(vpc_id=self._vpc.id, **self._named("egress"))
            for zone, own in private_tables.items():
                self._route(own, f"private/{zone}", "ipv6", egress_only_gateway_id=out.id)

    def _create_endpoints(
        self,
        network: Network,
        plan: VpcPlan,
        subnets: dict[str, aws.ec2.Subnet],
        tables: dict[str, aws.ec2.RouteTable],
    ) -> None:
        gateway: dict[str, Any] = {
            "vpc_endpoint_type": "Gateway",
            "route_table_ids": [table.id for table in tables.values()],
        }
        interface: dict[str, Any] = {}
        rules: list[pulumi.Resource] = []
        if self._config.vpc_options.has_endpoints:
            firewall = OwnFirewall(self, "endpoints", network.vpc)
            sources = source_peers(None, network.vpc, "endpoints")
            # An endpoint takes over its service's name at once, so it must already admit nodes.
            rules = firewall.allow(tcp(443), sources, "The VPC to AWS services")
            interface = {
                "vpc_endpoint_type": "Interface",
                "private_dns_enabled": True,
                "subnet_ids": [subnet.id for subnet in subnets.values()],
                "security_group_ids": [firewall.id],
            }
        for service in plan.endpoint_ids:
            endpoint = aws.ec2.VpcEndpoint(
                vpc_id=self._vpc.id,
                service_name=endpoint_service_name(self.context.place.region, service),
                **(gateway if service == "s3" else interface),
                **self._named("endpoint", service, after=[] if service == "s3" else rules),
            )
            plan.later.resolve(endpoint.id, "endpoint", service)
            self.ready.append(endpoint)

    def _log_flows(self, keys: Keys) -> None:
        place, name = self.context.place, flow_log_group(self.context.cluster_name)
        group = create_log_group(self, name, self._config, keys)
        rights = write_flow_logs(place, name, keys.by_purpose["logs"].arn)
        role = create_role(self, "flow-logs", trust.flow_logs(place), inline=rights)
        aws.ec2.FlowLog(
            vpc_id=self._vpc.id,
            traffic_type="ALL",
            log_destination_type="cloud-watch-logs",
            log_destination=group.arn,
            iam_role_arn=role.arn,
            **self._named("flow-logs", after=role.ready),
        )
